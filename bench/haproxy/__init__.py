"""A real HAProxy, with servers and a client on loopback, for compare_haproxy.py."""
