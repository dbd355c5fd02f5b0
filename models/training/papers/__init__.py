"""The systems of the two papers that Giron builds on, as `giron reproduce` trains and scores them."""
