"""From a valid table to training and test rows. Nothing here is fitted."""
