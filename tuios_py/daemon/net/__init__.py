"""The socket: request lines, subscribers, and the connections of attached clients."""
