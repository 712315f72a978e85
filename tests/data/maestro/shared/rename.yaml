appId: ${APP}
---
- tapOn: Settings
- tapOn: Edit profile
- tapOn:
    text: Robin
- eraseText
- inputText: ${NEW_NAME}
- hideKeyboard
- tapOn: Save
- extendedWaitUntil:
    visible: Signed in as ${EXPECTED || NEW_NAME}
    timeout: ${WAIT || 10000}
