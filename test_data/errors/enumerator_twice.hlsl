enum class Side { Left, Right, Left }; // error: redeclaration
