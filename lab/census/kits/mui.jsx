import * as Mui from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { addStyles, note, ready, screen } from "./app.mjs";

const on = (what) => ({ onClick: () => note(what) });
const IconButton = ({ icon }) => (
  <Mui.IconButton color="inherit" {...on(icon)}>
    <Mui.Icon>{icon}</Mui.Icon>
  </Mui.IconButton>
);

function Lists() {
  const [tab, setTab] = useState(0);
  const [place, setPlace] = useState(0);
  return (
    <>
      <Mui.Tabs value={tab} onChange={(_, next) => setTab(next)}>
        <Mui.Tab label="Trips" />
        <Mui.Tab label="Tickets" />
        <Mui.Tab label="Passes" disabled />
      </Mui.Tabs>
      <Mui.Breadcrumbs>
        <Mui.Link href="#europe">Europe</Mui.Link>
        <Mui.Link {...on("alps")}>Alps</Mui.Link>
        <span>Chur</span>
      </Mui.Breadcrumbs>
      <Mui.Chip label="Night" {...on("night")} onDelete={() => note("drop night")} />
      <Mui.Chip label="Direct" onDelete={() => note("drop direct")} />
      <Mui.Chip label="2nd class" />
      <Mui.List dense>
        <Mui.ListItem disablePadding secondaryAction={<IconButton icon="delete" />}>
          <Mui.ListItemButton {...on("basel")}>
            <Mui.ListItemText primary="Basel" secondary="Platform 4" />
          </Mui.ListItemButton>
        </Mui.ListItem>
        <Mui.ListItem {...on("bern")}>
          <Mui.ListItemText primary="Bern" secondary="Platform 9" />
        </Mui.ListItem>
        <Mui.ListItem>
          <Mui.ListItemText primary="Alerts" />
          <Mui.Switch />
        </Mui.ListItem>
      </Mui.List>
      <Mui.Accordion>
        <Mui.AccordionSummary expandIcon={<Mui.Icon>expand_more</Mui.Icon>}>Luggage</Mui.AccordionSummary>
        <Mui.AccordionDetails>Two bags</Mui.AccordionDetails>
      </Mui.Accordion>
      <Mui.Alert severity="warning" onClose={() => note("dismiss")}>
        Works on the line
      </Mui.Alert>
      <Mui.Table size="small">
        <Mui.TableHead>
          <Mui.TableRow>
            <Mui.TableCell>
              <Mui.TableSortLabel {...on("sort")}>Train</Mui.TableSortLabel>
            </Mui.TableCell>
            <Mui.TableCell>Fare</Mui.TableCell>
          </Mui.TableRow>
        </Mui.TableHead>
        <Mui.TableBody>
          {["IC 3", "RE 7"].map((train, index) => (
            <Mui.TableRow hover key={train} {...(index ? {} : on(train))}>
              <Mui.TableCell>{train}</Mui.TableCell>
              <Mui.TableCell>{12 + index} francs</Mui.TableCell>
            </Mui.TableRow>
          ))}
        </Mui.TableBody>
      </Mui.Table>
      <Mui.Pagination count={4} />
      <Mui.Avatar {...on("avatar")}>JM</Mui.Avatar>
      <Mui.Fab sx={{ position: "fixed", right: 16, bottom: 72 }} {...on("add")}>
        <Mui.Icon>add</Mui.Icon>
      </Mui.Fab>
      <Mui.BottomNavigation
        showLabels
        value={place}
        onChange={(_, next) => setPlace(next)}
        sx={{ position: "fixed", bottom: 0, insetInline: 0 }}
      >
        {["Plan", "Map", "Me"].map((label) => (
          <Mui.BottomNavigationAction key={label} label={label} icon={<Mui.Icon>star</Mui.Icon>} />
        ))}
      </Mui.BottomNavigation>
    </>
  );
}

function Form() {
  const [side, setSide] = useState("left");
  return (
    <Mui.Stack spacing={2} sx={{ p: 2 }}>
      <Mui.TextField
        label="From"
        helperText="A town or a station"
        slotProps={{ input: { endAdornment: <IconButton icon="my_location" /> } }}
      />
      <Mui.Autocomplete
        options={["Chur", "Zug"]}
        defaultValue="Zug"
        renderInput={(parts) => <Mui.TextField {...parts} label="To" />}
      />
      <Mui.TextField select label="Class" defaultValue="Second">
        <Mui.MenuItem value="First">First</Mui.MenuItem>
        <Mui.MenuItem value="Second">Second</Mui.MenuItem>
      </Mui.TextField>
      <Mui.TextField label="Remarks" multiline />
      <div>
        <Mui.FormControlLabel control={<Mui.Checkbox />} label="Bicycle" />
        <Mui.FormControlLabel control={<Mui.Switch defaultChecked />} label="Return" />
      </div>
      <Mui.RadioGroup row defaultValue="Window">
        {["Window", "Aisle"].map((seat) => (
          <Mui.FormControlLabel key={seat} value={seat} control={<Mui.Radio />} label={seat} />
        ))}
      </Mui.RadioGroup>
      <div>
        <Mui.Typography>Walking pace</Mui.Typography>
        <Mui.Slider defaultValue={30} onChange={() => note("pace")} />
      </div>
      <Mui.Rating defaultValue={2} />
      <Mui.ToggleButtonGroup exclusive value={side} onChange={(_, next) => setSide(next)}>
        {["left", "right"].map((one) => (
          <Mui.ToggleButton key={one} value={one}>
            <Mui.Icon>{`align_horizontal_${one}`}</Mui.Icon>
          </Mui.ToggleButton>
        ))}
      </Mui.ToggleButtonGroup>
      <Mui.Stepper nonLinear activeStep={1}>
        {["Route", "Seat", "Pay"].map((step) => (
          <Mui.Step key={step}>
            <Mui.StepButton {...on(step)}>{step}</Mui.StepButton>
          </Mui.Step>
        ))}
      </Mui.Stepper>
      <Mui.Button variant="contained" {...on("book")}>
        Book
      </Mui.Button>
    </Mui.Stack>
  );
}

function Sheet() {
  return (
    <Mui.Drawer open onClose={() => note("close")} transitionDuration={0}>
      <Mui.MenuList sx={{ width: 260 }}>
        <Mui.ListSubheader>Account</Mui.ListSubheader>
        {["Cards", "Receipts", "Sign out"].map((item) => (
          <Mui.MenuItem key={item} {...on(item)}>
            {item}
          </Mui.MenuItem>
        ))}
      </Mui.MenuList>
    </Mui.Drawer>
  );
}

function App() {
  useEffect(ready, []);
  const Screen = { lists: Lists, form: Form, sheet: Sheet }[screen];
  return (
    <>
      <Mui.CssBaseline />
      <Mui.AppBar position="static">
        <Mui.Toolbar>
          <IconButton icon="menu" />
          <Mui.Typography sx={{ flexGrow: 1 }}>Rail</Mui.Typography>
          <Mui.Badge badgeContent={3}>
            <IconButton icon="notifications" />
          </Mui.Badge>
        </Mui.Toolbar>
      </Mui.AppBar>
      <Screen />
    </>
  );
}

addStyles("/lab/census/node_modules/material-icons/iconfont/filled.css");
createRoot(document.body.appendChild(document.createElement("div"))).render(<App />);
