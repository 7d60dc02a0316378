from tests.support.api import eventually
from tests.support.kinds import ready, stalled, unready


def resize(api, release, size):
    api.patch(release, {"spec": {"values": {"size": size}}})


def test_a_release_is_held_passed_upgraded_and_failed_with_the_reason(api, flux, namespace, release, live, hook_says):
    made = release()
    hook_says("it has no status yet")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(), ready())
    flux.reaches(made, "InstallSucceeded")

    resize(api, made, "large")
    hook_says("the status is stale")
    assert flux.condition(made, "Ready")["status"] == "Unknown"
    api.set_status(live(generation=2), ready(2))
    flux.reaches(made, "UpgradeSucceeded")

    resize(api, made, "galactic")
    api.set_status(live(generation=3), stalled(3))
    flux.reaches(made, "UpgradeFailed")
    assert "stage targets: " in flux.events(made)
    assert f"Widget {namespace}/app: Stalled is True: quota exceeded" in flux.events(made)


def test_a_failed_upgrade_is_rolled_back_and_the_rollback_is_held(api, flux, release, live, hook_says):
    events = {"hook": {"events": ["post-install", "post-upgrade", "post-rollback"]}}
    made = release(events, upgrade={"disableWait": True, "remediation": {"remediateLastFailure": True}})
    api.set_status(live(), ready())
    flux.reaches(made, "InstallSucceeded")
    resize(api, made, "galactic")
    api.set_status(live(generation=2), stalled(2))
    assert live(generation=3)["spec"] == {"size": "small"}
    hook_says("the status is stale")
    assert flux.condition(made, "Remediated") == {}
    api.set_status(live(generation=3), ready(3))
    flux.reaches(made, "RollbackSucceeded", "Remediated")


def test_a_trial_passes_and_the_controller_lives(flux, release):
    made = release({"reportOnly": True, "timeout": "4s"})
    flux.reaches(made, "InstallSucceeded")
    assert "it has no status yet" in flux.events(made)


def test_no_ttl_turns_a_failure_into_a_success(flux, release):
    flux.reaches(release({"ttlSecondsAfterFinished": 0, "timeout": "4s"}), "InstallFailed")


def test_deleting_the_running_job_does_not_pass_the_release(api, flux, namespace, release, hook_says):
    made = release(timeout="20s")
    hook_says("it has no status yet")
    api.delete(api.list("batch/v1", "Job", namespace)[0], propagationPolicy="Background")
    flux.reaches(made, "InstallFailed")


def test_the_legacy_wait_puts_the_summary_into_the_releases_own_message(api, flux, release, live):
    legacy = {"waitStrategy": {"name": "legacy"}, "install": {"disableWait": False}}
    made = release({"report": {"jobStatus": True}, "timeout": "6s"}, **legacy)
    api.set_status(live(), unready(message="waiting for a disk"))
    assert "waiting for a disk" in flux.reaches(made, "InstallFailed")


def test_by_record_the_hook_names_the_cure_for_a_target_namespace(flux, release):
    made = release({"release": {"by": "record"}})
    flux.reaches(made, "InstallFailed")
    assert "Flux keeps the record beside the HelmRelease" in flux.events(made)


def test_after_fluxs_timeout_the_hook_blames_that(flux, release, hook_says):
    made = release(timeout="8s")
    flux.reaches(made, "InstallFailed")
    assert eventually(lambda: hook_says("the HelmRelease's timeout"))
