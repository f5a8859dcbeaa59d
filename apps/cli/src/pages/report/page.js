// Sorts and filters the report's moves. The page reads in full without it.
