"""The targets and the variables of a recorded flow."""

from harness import ref


def test_a_saved_target_is_unique_beyond_the_view(phone):
    rows = "".join(
        f"<li style='height: 900px'><p>{name}</p><button>Delete <b>it</b></button></li>" for name in ["Pears", "Figs"]
    )
    phone.show(f"<nav><button>Help</button></nav><ul style='margin-top: 200px'>{rows}</ul>")
    phone("tap", ref(outline := phone("ui"), "Delete"))
    phone("tap", ref(outline, "Help"))
    assert phone.data("history")["steps"][1:] == ['tap "Pears >> Delete it"', "tap Help"]

    phone("tap", ref(phone.show("<button>Top</button><p style='height: 2000px'></p><button>Top</button>"), "Top"))
    assert phone("history").endswith("tap Top  # its target is unique only among what was in view")


def test_a_saved_flow_numbers_and_names_its_own_variables(cold, tmp_path):
    form = "<input type=password aria-label=Old><input type=password aria-label=New><input aria-label=Note>"
    for passwords in [{"Old": "first-secret"}, {"Old": "second-secret", "New": "third-secret"}]:
        cold.show(form)
        for field, password in passwords.items():
            cold("fill", field, password)
    cold("fill", "Note", "${PASSWORD_7}")
    assert "its ${PASSWORD} and ${PASSWORD_2} come from" in cold("history", "--save", flow := tmp_path / "a.flow")
    assert flow.read_text().splitlines()[-3:] == [
        "fill Old ${PASSWORD}",
        "fill New ${PASSWORD_2}",
        'fill Note "\\${PASSWORD_7}"',
    ]
