float pick(bool which, float value) {
    return select(which, 1, { value }); // error: no-overload
}
