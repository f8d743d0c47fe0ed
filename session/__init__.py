"""One sitting at the table: the loop, history, recording, replay, and files in and out."""
