"""Results for GIS, spreadsheets, papers and the terminal."""
