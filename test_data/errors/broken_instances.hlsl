// What is wrong with a member of an instance is reported, and the use of it is not just left out.
template<typename T> struct Box {
    Missing open() {} // error: unknown-name
    int size();
    using ::nothing;
    int other() { return nothing; } // error: unknown-name
};
template<> uint Box<int>::size() { return 1; }

void f(Box<int> box) {
    box.open();
    box.size(); // error: redeclaration
    box.other();
}
