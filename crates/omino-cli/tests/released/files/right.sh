exec "$OMINO" judge "$1"
