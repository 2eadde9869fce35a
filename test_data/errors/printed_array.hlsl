void show(int pair[2]) { printf("%d", pair); } // error: no-overload
