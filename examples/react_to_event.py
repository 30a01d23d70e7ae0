"""Waits until the answer is yes: react_to_event.py "Is there a person?" [NAMESPACE]"""

import sys
import threading

import rclpy
from latentstream_ros.msg import Event

from latentstream_ros.nodes.client import Client

happened = threading.Event()


def react(event: Event) -> None:
    if event.state == Event.UNKNOWN:
        print(f"cannot tell: {event.reason}", flush=True)
    elif event.state == Event.NO:
        print("not yet", flush=True)
    else:
        print(f"yes: {memory.ask('What do you see?').text}")
        happened.set()


question, namespace, *_ = (*sys.argv[1:], "")
rclpy.init()
with Client(namespace) as memory:
    name = memory.watch(question, react)
    try:
        happened.wait()
    finally:
        memory.unwatch(name)
