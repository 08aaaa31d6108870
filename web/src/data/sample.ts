// Made-up flats, with the units and the gap that real spreadsheets have.
const ROWS = `Name,Rent,Area (m²),Commute (min),Balcony,District
Canal loft,$1850,64,12,yes,Centre
Market studio,$1120,28,8,no,Centre
Tower one-bed,$1640,47,10,yes,Centre
Old town attic,$1290,39,15,no,Centre
Dockside duplex,$2100,92,22,yes,Harbour
Ferry view,$1480,58,27,yes,Harbour
Warehouse flat,$1350,71,N/A,no,Harbour
Pier studio,$940,31,25,no,Harbour
Orchard cottage,$1400,96,48,no,Hills
Ridge terrace,$1190,74,41,yes,Hills
Garden room,$720,26,38,no,Hills
Park corner,$1050,52,34,yes,Hills
`;

export function sampleFile(): File {
  return new File([ROWS], "flats.csv", { type: "text/csv" });
}
