# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-256M-Video-Instruct
per_view: 0.569
vote_limit: 1.929
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.567, broad: -0.332, picture: 28.954}
  regions: {offset: -3.509, broad: -0.439, picture: 9.9, region: 19.876}
  close_up: {offset: -4.377, broad: -0.001, picture: 1.15, region: 9.586, close_picture: 9.401,
    close_region: 12.756}
  vlm: {offset: -4.017, broad: -0.013, picture: 6.688, region: 9.017, close_picture: 3.906,
    close_region: 14.632, vote: 0.487}
  vlm_close_up: {offset: -4.017, broad: -0.013, picture: 6.689, region: 9.017, close_picture: 3.906,
    close_region: 14.632, vote: 0.486, close_vote: 0.0}
  person: {offset: -0.254, odds: 1.81}
  yes_or_no: {offset: 2.364, vote: 2.082}
  choice: {offset: 0.0, vlm: 0.634, siglip: 15.716}
