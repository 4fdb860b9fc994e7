"""Pictures to moves: sources, the two models, the layout and the tracker."""
