# A slim YOLO pose model with one output, at stride 8. The deep levels let it see a whole card.
nc: 3 # an index, the end of a face-up card, the end of a face-down card
kpt_shape: [5, 2]
reg_max: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Bottleneck, [128]]
head:
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [[-1], 1, Pose, [nc, kpt_shape]]
