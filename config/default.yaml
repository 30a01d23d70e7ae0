# A starting point: copy it, and pass it as params_file:=. docs/parameters.md lists every setting.
/**:
  ros__parameters:
    image_topic: [image]
    sample_rate: 1.0
    model: auto
    device: auto
    policy: default
