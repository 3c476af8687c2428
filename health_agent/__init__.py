"""Find out what is wrong with a Windows PC, or build an agent of your own."""

__version__ = "0.1.0"
