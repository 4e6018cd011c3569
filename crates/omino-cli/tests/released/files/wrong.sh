echo debugging >&2
echo -5
