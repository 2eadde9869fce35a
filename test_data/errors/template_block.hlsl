template<typename T> cbuffer Block { int value; } // error: syntax
template<typename T> struct { int value; } variable; // error: syntax
template<typename T> enum Colour { RED }; // error: syntax
