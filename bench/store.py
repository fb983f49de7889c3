"""Read, redact and store every log in the home folder, and analyse nothing."""

from sayonce.analysis import store_new
from sayonce.history.workspace import Selection, open_workspace
from sayonce.system.runtime import tune_process

if __name__ == "__main__":
    tune_process()
    with open_workspace(None) as workspace:
        store_new(workspace, Selection(all_projects=True), print)
