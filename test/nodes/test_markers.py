from latentstream_ros.camera.keyframe import Pose
from latentstream_ros.memory.names import Name
from latentstream_ros.messages import Answer, Evidence
from latentstream_ros.nodes.markers import answer_markers, name_markers
from latentstream_ros.plan import Plan


def pose(x, map_id=""):
    return Pose("map", map_id, (x, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0))


def shown(markers):
    return [(marker.ns, marker.pose.position.x, marker.text) for marker in markers]


def test_a_thing_is_shown_where_it_is_or_else_where_it_was_seen_from():
    evidence = [
        Evidence("eye", 0, 0, 0, pose(1.0), b"", position=(5, 0, 1), uncertainty=0.5),
        Evidence("eye", 0, 0, 0, pose(2.0), b""),
        Evidence("eye", 0, 0, 0, None, b""),
    ]
    answer = Answer("", evidence=evidence, plan=Plan("locate", ("a bin",)), goal=pose(4.0))
    assert shown(answer_markers(answer, "map")) == [
        ("sightings", 1, ""),
        ("things", 5, ""),
        ("labels", 5, "locate a bin"),
        ("sightings", 2, ""),
        ("labels", 2, "locate a bin"),
        ("goal", 4, ""),
    ]


def test_only_the_names_on_the_current_map_are_shown():
    names = [
        Name("the hall", "place", 1, pose(1.0)),
        Name("the bag", "thing", 1, pose(1.0), (3.0, 0.0, 0.0)),
        Name("the attic", "place", 1, pose(1.0, "upstairs")),
        Name("nowhere", "place", 1),
    ]
    assert shown(name_markers(names, "")) == [("names", 1, "the hall"), ("names", 3, "the bag")]
