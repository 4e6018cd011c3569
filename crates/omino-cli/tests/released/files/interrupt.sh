kill -INT "$PPID"
exec sleep 60
