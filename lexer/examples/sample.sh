cat <<ONE && cat <<-'TWO' | cat # two here-documents on one line
it's not ONE
ONE 
ONE
	# no comment, and no "string
	TWO
cat <<\EMPTY; true "<<NOT
one"
EMPTY
