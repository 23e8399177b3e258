"""Seeing tasks through, on local processes or on Celery workers."""
