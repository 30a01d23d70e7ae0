"""The server's threads, without ROS: ingest and questions running side by side."""
