import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Pressable, Text, TouchableOpacity, TouchableWithoutFeedback, View } from "react-native";
import * as Paper from "react-native-paper";
import { addStyles, note, ready, screen } from "./app.mjs";

const on = (what) => ({ onPress: () => note(what) });

function Lists() {
  const [span, setSpan] = useState("Day");
  return (
    <>
      <Paper.SegmentedButtons
        value={span}
        onValueChange={setSpan}
        buttons={["Day", "Week", "Year"].map((value) => ({ value, label: value }))}
      />
      <View style={{ flexDirection: "row" }}>
        <Paper.Chip {...on("runs")} onClose={() => note("drop runs")}>
          Runs
        </Paper.Chip>
        <Paper.Chip {...on("swims")}>Swims</Paper.Chip>
      </View>
      <Paper.List.Item
        title="Hill repeats"
        description="Tuesday"
        {...on("hills")}
        right={() => <Paper.IconButton icon="delete" {...on("delete")} />}
      />
      <Paper.List.Item title="Rest day" description="Wednesday" />
      <Paper.List.Accordion title="Shoes">
        <Paper.List.Item title="Trail" />
      </Paper.List.Accordion>
      <Paper.Card {...on("race")}>
        <Paper.Card.Title title="Spring race" subtitle="10 km" />
        <Paper.Card.Actions>
          <Paper.Button {...on("skip")}>Skip</Paper.Button>
          <Paper.Button {...on("enter")}>Enter</Paper.Button>
        </Paper.Card.Actions>
      </Paper.Card>
      <Paper.DataTable>
        <Paper.DataTable.Header>
          <Paper.DataTable.Title sortDirection="ascending" {...on("sort")}>
            Lap
          </Paper.DataTable.Title>
          <Paper.DataTable.Title>Time</Paper.DataTable.Title>
        </Paper.DataTable.Header>
        <Paper.DataTable.Row {...on("lap")}>
          <Paper.DataTable.Cell>First</Paper.DataTable.Cell>
          <Paper.DataTable.Cell>4:10</Paper.DataTable.Cell>
        </Paper.DataTable.Row>
      </Paper.DataTable>
      <Pressable {...on("pressable")}>
        <Text>Add a workout</Text>
      </Pressable>
      <TouchableOpacity {...on("opacity")}>
        <Text>Import a file</Text>
      </TouchableOpacity>
      <TouchableWithoutFeedback {...on("plain")}>
        <View>
          <Text>Show my goals</Text>
        </View>
      </TouchableWithoutFeedback>
      <Text>
        By running you accept the <Text {...on("rules")}>club rules</Text>
      </Text>
      <Paper.FAB icon="plus" style={{ position: "absolute", right: 16, bottom: 16 }} {...on("add")} />
    </>
  );
}

function Form() {
  const [values, setValues] = useState({ search: "park", ground: "Road", shared: false, race: false });
  const set = (name) => (value) => setValues({ ...values, [name]: value });
  return (
    <>
      <Paper.Searchbar placeholder="Search routes" value={values.search} onChangeText={set("search")} />
      <Paper.TextInput label="Title" right={<Paper.TextInput.Icon icon="eye" {...on("eye")} />} />
      <Paper.TextInput label="Distance" mode="outlined" defaultValue="5" />
      <Paper.HelperText>In kilometres</Paper.HelperText>
      <Paper.Checkbox.Item
        label="It was a race"
        status={values.race ? "checked" : "unchecked"}
        onPress={() => set("race")(!values.race)}
      />
      <Paper.RadioButton.Group value={values.ground} onValueChange={set("ground")}>
        {["Road", "Trail"].map((ground) => (
          <Paper.RadioButton.Item key={ground} label={ground} value={ground} />
        ))}
      </Paper.RadioButton.Group>
      <View style={{ flexDirection: "row", justifyContent: "space-between", padding: 16 }}>
        <Text>Share with the club</Text>
        <Paper.Switch value={values.shared} onValueChange={set("shared")} />
      </View>
      <Paper.Button mode="contained" {...on("save")}>
        Save
      </Paper.Button>
      <Paper.Button disabled {...on("post")}>
        Post
      </Paper.Button>
    </>
  );
}

function Sheet() {
  return (
    <Paper.Portal>
      <Paper.Dialog visible onDismiss={() => note("close")}>
        <Paper.Dialog.Title>End the run?</Paper.Dialog.Title>
        <Paper.Dialog.Actions>
          <Paper.Button {...on("go on")}>Go on</Paper.Button>
          <Paper.Button {...on("end")}>End</Paper.Button>
        </Paper.Dialog.Actions>
      </Paper.Dialog>
    </Paper.Portal>
  );
}

function App() {
  useEffect(ready, []);
  const Screen = { lists: Lists, form: Form, sheet: Sheet }[screen];
  return (
    <Paper.PaperProvider>
      <View style={{ height: "100vh" }}>
        <Paper.Appbar.Header>
          <Paper.Appbar.BackAction {...on("back")} />
          <Paper.Appbar.Content title="Running" />
          <Paper.Appbar.Action icon="calendar" {...on("calendar")} />
        </Paper.Appbar.Header>
        <Screen />
      </View>
    </Paper.PaperProvider>
  );
}

addStyles("/lab/census/node_modules/@mdi/font/css/materialdesignicons.min.css");
document.body.style.margin = 0;
createRoot(document.body.appendChild(document.createElement("div"))).render(<App />);
