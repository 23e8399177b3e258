"""Celery workers behind one Redis: the teacher's side is `transport`, and theirs `celery_app`."""
