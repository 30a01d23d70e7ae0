"""Sends the robot to where it last saw a thing: go_to_last_seen.py "a ladder" [NAMESPACE]"""

import sys
import time

import rclpy
from geometry_msgs.msg import PoseStamped

from latentstream_ros.nodes.client import Client

thing, namespace, *_ = (*sys.argv[1:], "")
rclpy.init()
node = rclpy.create_node("go_to_last_seen", namespace=namespace)
goals = node.create_publisher(PoseStamped, "goal_pose", 1)  # Nav2 listens here.
with Client(namespace) as memory:
    views = [sighting.pose for sighting in memory.find(thing) if sighting.pose.navigable]
if not views:
    sys.exit(f"{thing} has not been seen on this map")

goal = PoseStamped(pose=views[0].pose)  # With no stamp, Nav2 uses the latest transform.
goal.header.frame_id = views[0].frame_id
while not goals.get_subscription_count():
    time.sleep(0.1)
goals.publish(goal)
goals.wait_for_all_acked()
print(f"going to ({goal.pose.position.x:.1f}, {goal.pose.position.y:.1f})")
