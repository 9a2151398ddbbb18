"""What only the lessons need. The rest of ctrviz never imports it."""
