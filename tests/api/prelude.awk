# Prints the prelude's public names with their types, one a line. The generated struct ViewCamera is its TessCamera.
{ sub(/ *\/\/.*/, "") }
/^struct (Tess[A-Z]|ViewCamera )/ { structure = $2 == "ViewCamera" ? "TessCamera" : $2; print "struct", structure; next }
/^[}]/ { structure = "" }
structure != "" && /:/ { sub(/,$/, ""); print "field", structure, $1, $2 }
/^fn tess_/ { sub(/ [{]$/, ""); gsub(/[a-z_0-9]+: /, ""); print }
/^const TESS_/ { print $1, $2 }
/^#resource [^ ]+ tess_/ { sub(/;$/, ""); print "var", $3, $4 }
