"""The ROS shell. Nothing outside this package imports rclpy."""
