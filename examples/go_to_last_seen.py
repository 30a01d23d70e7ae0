"""Sends the robot to where it last saw a thing: go_to_last_seen.py "a ladder" [NAMESPACE]"""

import sys
import time

import rclpy
from geometry_msgs.msg import PoseStamped
from latentstream_ros.msg import Answer

from latentstream_ros.nodes.client import Client

SURE_ENOUGH = 0.9

thing, namespace, *_ = (*sys.argv[1:], "")
rclpy.init()
node = rclpy.create_node("go_to_last_seen", namespace=namespace)
goals = node.create_publisher(PoseStamped, "goal_pose", 1)  # Nav2 listens here.
with Client(namespace) as memory:
    answer = memory.locate(thing)
if answer.status != Answer.OK:
    sys.exit(f"staying here: {answer.message}")
if not answer.goal.navigable:
    sys.exit(f"staying here: there is no goal for {thing} on this map")
if answer.probability < SURE_ENOUGH:
    sys.exit(f"staying here: the probability that it is {thing} is only {answer.probability:.2f}")

goal = PoseStamped(pose=answer.goal.pose)  # With no stamp, Nav2 uses the latest transform.
goal.header.frame_id = answer.goal.frame_id
while not goals.get_subscription_count():
    time.sleep(0.1)
goals.publish(goal)
goals.wait_for_all_acked()
print(f"going to ({goal.pose.position.x:.1f}, {goal.pose.position.y:.1f})")
