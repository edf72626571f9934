"""Language: tokens, stems, grammar and the wording that lives in data files."""
