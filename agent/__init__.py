"""One meeting's analysis as a state machine: audio or utterances in, events out."""
