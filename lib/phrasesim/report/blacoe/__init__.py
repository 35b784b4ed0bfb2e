"""What the chapters on Blacoe & Lapata need beyond the experiments: readings, tables, speed."""
