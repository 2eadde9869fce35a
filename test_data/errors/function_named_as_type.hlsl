float float(float x) { return x + 5; } // error: syntax
