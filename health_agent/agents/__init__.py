"""The health, Wi-Fi and process agents."""
