# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.534
vote_limit: 3.949
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.792, broad: 1.614, picture: 30.861}
  regions: {offset: -3.852, broad: 1.439, picture: 11.023, region: 20.963}
  close_up: {offset: -4.538, broad: 1.625, picture: 7.094, region: 9.046, close_picture: 3.239,
    close_region: 14.917}
  vlm: {offset: -3.733, broad: 1.735, picture: 5.631, region: 7.347, close_picture: 2.612,
    close_region: 12.175, vote: 0.557}
  vlm_close_up: {offset: -3.585, broad: 1.684, picture: 5.895, region: 7.242, close_picture: 2.545,
    close_region: 10.822, vote: 0.391, close_vote: 0.297}
  yes_or_no: {offset: -0.426, vote: 1.547}
  choice: {offset: 0.0, vlm: 0.18, siglip: 24.37}
