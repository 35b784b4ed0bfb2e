format: jb-book
root: chapters/index
parts:
  - caption: Gershman & Tenenbaum 2015
    numbered: 1
    chapters:
      - file: chapters/01-ranking
      - file: chapters/02-predictions
      - file: chapters/03-bilinear
      - file: chapters/04-transformation
  - caption: Blacoe & Lapata 2012
    numbered: 1
    chapters:
      - file: chapters/05-spaces
      - file: chapters/06-phrases
      - file: chapters/07-paraphrase
      - file: chapters/08-pooling
  - caption: Beyond the papers
    numbered: 1
    chapters:
      - file: chapters/09-your-model
      - file: chapters/10-today
      - file: chapters/11-scenes
      - file: chapters/12-learning
  - caption: What held
    chapters:
      - file: chapters/scorecard
      - file: chapters/discussion
      - file: chapters/explore
  - caption: Appendices
    chapters:
      - file: chapters/audit-gershman
      - file: chapters/audit-blacoe
      - file: chapters/further
  - caption: Teaching
    chapters:
      - file: chapters/your-class
      - file: docs/collecting
      - file: docs/teaching
      - file: docs/grading
      - file: chapters/room
      - file: docs/glossary
  - caption: Reference
    chapters:
      - file: docs/departures
      - file: docs/data
      - file: docs/results
      - file: docs/commands
      - file: docs/api
      - file: docs/formats
      - file: docs/training
      - file: docs/performance
      - file: docs/provenance
      - file: docs/contributing
      - file: CHANGELOG
      - file: chapters/references
