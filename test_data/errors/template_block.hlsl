template<typename T> cbuffer Block { int value; } // error: syntax
