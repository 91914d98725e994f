"""What a reading knows so far: the names in scope, the open sizes and the choices that it has made."""
