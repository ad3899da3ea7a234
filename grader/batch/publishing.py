"""The stage that lays the marks over a verdict, and writes one student's result and report."""

from dataclasses import replace

from grader.batch.course import Course
from grader.batch.overview import Overview
from grader.batch.stamps import publishing_stamp
from grader.feedback.html import render_report
from grader.lab.graded import Graded


def publish(course: Course, graded: Graded, overview: Overview, is_new: bool = False) -> None:
    store, submission = course.store, graded.result.submission
    course.catch_up()
    stamp = publishing_stamp(course, submission, graded.result.stamp)
    result = None if is_new else store.published(submission)
    if not result or result.stamp != stamp:
        result = course.marked(graded.result)
        result.stamp = stamp
        evidence = graded.evidence or store.evidence(submission)
        store.publish(result, render_report(replace(graded, result=result, evidence=evidence)))
    overview.add(result, course.matches[submission].people, course.doubts(result, graded.digest))
