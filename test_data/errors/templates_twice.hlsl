template<bool B> using Alias = int;
template<typename T> using Alias = float; // error: redeclaration

template<typename T> struct Box;
template<typename T> struct Box { T value; };
template<typename T> struct Box { T other; }; // error: redeclaration
template<> struct Box<bool> { uint bits; };
