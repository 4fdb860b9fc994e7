# A small YOLO classifier for 64 x 40 crops. networks.py replaces the head, which has one softmax and no sense of place.
nc: 30
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Conv, [48, 3, 1]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Bottleneck, [96]]
  - [-1, 1, Conv, [96, 3, 2]]
head:
  - [-1, 1, Classify, [nc]]
