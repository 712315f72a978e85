// A ten-field form on React, with the real react-select and react-datepicker.

import { createElement as h, useState } from "react";
import DatePicker from "react-datepicker";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const SUBJECTS = ["Chemistry", "Commerce", "Computer Science", "History", "Maths"];
const CITIES = { Kansai: ["Kobe", "Kyoto", "Osaka"], Kanto: ["Chiba", "Tokyo", "Yokohama"] };
const optionsOf = (labels) => labels.map((label) => ({ label, value: label }));

function Confirmation({ sent }) {
  const style = { position: "fixed", inset: 0, background: "white", padding: 20 };
  const row = ([name, value]) => h("tr", { key: name }, h("td", null, name), h("td", null, value));
  return h(
    "div",
    { role: "dialog", "aria-label": "Thanks for enrolling", style },
    h("table", null, h("tbody", null, Object.entries(sent).map(row))),
  );
}

function Enrolment() {
  const [form, setForm] = useState({ subjects: [], hobbies: [] });
  const [sent, setSent] = useState();
  const set = (change) => setForm((old) => ({ ...old, ...change }));
  const line = (...parts) => h("div", { style: { margin: "28px 16px" } }, ...parts);
  const field = (id, placeholder, tag = "input") =>
    line(h(tag, { id, placeholder, value: form[id] ?? "", onChange: (event) => set({ [id]: event.target.value }) }));
  const choice = (type, name, onChange) => (label) =>
    h("label", { key: label }, h("input", { type, name, onChange: () => onChange(label) }), label);
  const submit = (event) => {
    event.preventDefault();
    setSent({
      Name: `${form.firstName} ${form.lastName}`,
      Email: form.email,
      Gender: form.gender,
      Mobile: form.mobile,
      Born: form.born?.toDateString(),
      Subjects: form.subjects.map(({ label }) => label).join(", "),
      Hobbies: form.hobbies.join(", "),
      Picture: form.picture,
      Address: form.address,
      Place: `${form.region?.label} ${form.city?.label}`,
    });
  };
  const select = (name, options, more) =>
    line(
      h(Select, {
        inputId: name,
        "aria-label": name,
        options: optionsOf(options),
        onChange: (value) => set({ [name]: value }),
        ...more,
      }),
    );
  return h(
    "form",
    { id: "enrolment", onSubmit: submit },
    field("firstName", "First name"),
    field("lastName", "Last name"),
    field("email", "name@example.com"),
    line(["Male", "Female", "Other"].map(choice("radio", "gender", (gender) => set({ gender })))),
    field("mobile", "Mobile number"),
    line(
      h(DatePicker, {
        id: "born",
        placeholderText: "Date of birth",
        dateFormat: "dd MMM yyyy",
        selected: form.born,
        onChange: (born) => set({ born }),
      }),
    ),
    select("subjects", SUBJECTS, { isMulti: true }),
    line(
      ["Sports", "Reading", "Music"].map(
        choice("checkbox", "hobby", (hobby) => set({ hobbies: [...form.hobbies, hobby] })),
      ),
    ),
    line(
      h("input", { id: "picture", type: "file", onChange: (event) => set({ picture: event.target.files[0].name }) }),
    ),
    field("address", "Address", "textarea"),
    select("region", Object.keys(CITIES)),
    select("city", CITIES[form.region?.label] ?? [], { isDisabled: !form.region }),
    line(h("button", { id: "submit" }, "Submit")),
    sent && h(Confirmation, { sent }),
  );
}

document.title = "Enrolment";
createRoot(document.getElementById("root")).render(h(Enrolment));
