"""An objective on the blackboard, in its author's symbols."""
