"""From image messages to keyframes. Needs neither torch nor rclpy."""
